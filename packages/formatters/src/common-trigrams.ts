// Written by scripts/common-trigrams.mjs. Each group is two letters, and then the letters that
// commonly follow them in English and in code. An underscore is the edge of a word.
export const COMMON_TRIGRAMS = `
_abcdfgilmnprstuvw _baeiloruy _caehiloru _daeioru _eacdfilmnpqrstvx _faeiloru _gaeiloru _haeiotuy
_idflmnst _jaeou _keino _laeiou _maeiouy _naeiou _obcflnprtuvw _paehilorsu _qu _raeiou
_sacehiklmnopqtuwy _taehioruwy _uinprst _vaeio _waehior _yeo ab_eilos ac_cehikt ad_adeimovy afft
ag_aeir aidlmnrst ak_ei al_aceiklostuy am_aeiops an_acdegiknostuy ap_ehpst ar_acdegiklmnrsty
as_ehikostuy at_acehiostu auglst av_aeio aw_a ax_ ay_es baclnrst be_acdeghilnrst bilnt bje
bl_aeioy bo_dnortu br_aeio bs_et bu_irst by_ ca_lmnprstu cc_eou ce_dilnprs ch_aeino ciadefnprst
ck_eis cl_aeiou co_dlmnoprsuv cr_aeiouy cs_ ct_eiorsu culmrst cy_ da_mnrty dd_eir de_abcdflmnprstv
dge di_acdefgnrstv dley dmi dn_ do_cemnuw dr_aeio ds_ du_aclr dy_ ea_cdklmnprstuv eb_
ec_aehiklortu ed_eiu ee_dklmnprst ef_efiou eg_aeiru eh_ eignrv ek_ el_adefilopsy em_abeiops
en_acdegiostu eop ep_aelort equ er_acefgimnoprstvy es_ceiopstu et_aehirstuw ev_aei ew_s ex_aceipt
ey_ facilmnruv fe_acenrs ff_ei ficeglnrtx fl_aeo foloru fr_aeio ft_e fuln fy_ gaimnrt ge_dnrst gge
gh_t ginsv gleo gn_ei go_otv gr_aeio gs_ gth gu_aeilr gy_ habdilnprstv he_acdeilmnrsty hiceglmnpst
ho_dlmnoprstuw hreo hs_ ht_st humn hy_ ia_blnt ib_eilu ic_aehiklstu id_aei ie_dlnrstvw if_efity
ig_ahinu ike il_adeilsty im_aeimp in_acdefgiknstuv io_lnru ip_lt iqu ir_cemst is_acehimopst
it_acehilostuy iv_aei ix_ izae jav jec jus ke_dnrsty kiln kn_o ks_ la_bcinrstuwy ld_e
le_acdgmnrstv lf_ li_abcdefgkmnostvz lk_ ll_aeiosy lo_acgnoprstvwy lp_ ls_eo lt_ehi ludemst lve
ly_ ma_cgiklnprstxy mb_ei me_admnrst micdglnst mm_aeiu mo_dmnrstuv mp_aelortu ms_ mulns my_s
na_bglmnrt nc_ehilorty nd_aeilorsu ne_acdegilnrstuw nf_ilo ng_eilst nicefmnstz nk_ nliy nme nn_eio
no_dmnrtuvw ns_efioptu nt_aehilors nuelm nv_eio ny_ oadt ob_ajls oc_aceiku od_eiuy oes of_eft og_r
oidn oje ok_ei ol_adeilosuv om_abeimop on_acdefgilnostv oodklmrt op_eilpst or_acdegikmnprsty
os_eist ot_aehiost ou_bglnprst ov_ei ow_eins ox_ oy_e pacginrsty pda pe_acdnorst ph_aioy picelnrt
pl_aeioy po_ilnprstw pp_elor pr_aeio ps_ pt_ei publrt py_ qu_aei ra_bcdfgilmnprstvwy rc_eh rd_eis
re_acdefglmnpqstvw rfo rg_ae ri_abcdegmnopstv rk_es rl_y rm_aeis rn_aei ro_abcdfgjlmnoprstuvw rpor
rr_aeio rs_eiot rt_aehisuy rucegns rv_ei ry_ sa_fgilmntvy sc_aehioru se_acdelmnqrstvx sh_aeio
sibcdglmnostvz sk_i sl_aio sm_a sn_ so_clmnru sp_aeilor ss_aeiou st_adeiorsuy su_abcegilmprs swei
sy_mns ta_bcgiklnrst tch td_ te_acdeglmnrsx tf_ th_aeior tiacefglmnoprstv tley tme to_dglmnoprtuw
tr_aeiouy ts_ tt_aeilopr tuadnrt tweo ty_lp ualrt ub_ls uccehkt ud_ei ue_ns uff ug_gh uidlnrt
ul_adelt um_bep un_cdginst up_delp ur_aceinprstv us_ehist ut_ehiost va_lnrt ve_dlnrs vicdelnorst
voilrt wailnrsty we_abdelr wh_aeio widlnst wn_ wo_mnru wri ws_ xam xce xec xis xp_elr xt_er yeadr
yin yle you ype ys_t yth ze_d
`;
